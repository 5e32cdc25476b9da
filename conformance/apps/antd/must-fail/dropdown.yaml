url: ${MAESTRO_SERVE_URL}/?dropdown
---
- launchApp
- tapOn: Actions
- assertNotVisible: Duplicate # fails: the menu opens
