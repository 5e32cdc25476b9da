url: ${MAESTRO_SERVE_URL}/?alert
---
- launchApp
- tapOn: Dismiss
- tapOn: Upgrade
- assertVisible: Upgraded
- assertNotVisible: Your trial ends soon
