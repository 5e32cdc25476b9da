url: ${MAESTRO_SERVE_URL}/?message
---
- launchApp
- tapOn: Save
- assertVisible: Draft saved
- assertNotVisible: Could not publish
- assertNotVisible: Draft saved
