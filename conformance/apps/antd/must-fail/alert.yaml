url: ${MAESTRO_SERVE_URL}/?alert
---
- launchApp
- tapOn: Dismiss
- assertVisible: Your trial ends soon # fails: the alert closes
