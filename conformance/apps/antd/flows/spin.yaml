url: ${MAESTRO_SERVE_URL}/?spin
---
- launchApp
- tapOn: Refresh
- tapOn: Read all
- assertVisible: Read 5
