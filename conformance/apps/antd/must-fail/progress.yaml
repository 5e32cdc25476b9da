url: ${MAESTRO_SERVE_URL}/?progress
---
- launchApp
- tapOn: Upload
- assertNotVisible: One file was too large # fails: the upload ends with it
