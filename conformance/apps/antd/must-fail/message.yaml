url: ${MAESTRO_SERVE_URL}/?message
---
- launchApp
- tapOn: Publish
- assertNotVisible: Could not publish # fails: the server refuses
