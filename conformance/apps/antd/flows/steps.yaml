url: ${MAESTRO_SERVE_URL}/?steps
---
- launchApp
- tapOn: Continue
- tapOn: Continue
- assertVisible: Check your order
