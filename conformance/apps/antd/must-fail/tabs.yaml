url: ${MAESTRO_SERVE_URL}/?tabs
---
- launchApp
- tapOn: Billing
- assertVisible: Your name is Ann # fails: the other tab shows
