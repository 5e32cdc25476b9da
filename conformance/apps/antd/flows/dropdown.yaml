url: ${MAESTRO_SERVE_URL}/?dropdown
---
- launchApp
- tapOn: Actions
- tapOn: Export
- tapOn: As CSV
- assertVisible: Did csv
- assertNotVisible: Duplicate
