url: ${MAESTRO_SERVE_URL}/?progress
---
- launchApp
- tapOn: Upload
- tapOn: Send
- assertVisible: Sent
