url: ${MAESTRO_SERVE_URL}/?tooltip
---
- launchApp
- tapOn: Sync
- assertNotVisible: Fetches the newest data # fails: the pointer brings it up
