url: ${MAESTRO_SERVE_URL}/?tooltip
---
- launchApp
- tapOn: Sync
- assertVisible: Fetches the newest data
- tapOn: Close
- assertVisible: Closed
- assertNotVisible: Fetches the newest data
