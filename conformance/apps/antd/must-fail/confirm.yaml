url: ${MAESTRO_SERVE_URL}/?confirm
---
- launchApp
- tapOn: Leave
- tapOn: Leave
- assertNotVisible: You are the last owner # fails: the server refuses
