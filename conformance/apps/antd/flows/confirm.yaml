url: ${MAESTRO_SERVE_URL}/?confirm
---
- launchApp
- tapOn: Leave
- assertVisible: Leave the team\?
- tapOn: Leave
- assertVisible: You are the last owner
- assertNotVisible: Leave the team\?
