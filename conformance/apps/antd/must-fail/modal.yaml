url: ${MAESTRO_SERVE_URL}/?modal
---
- launchApp
- tapOn: Rename
- assertVisible: Rename the project
- tapOn: Cancel
- assertVisible: Rename the project # fails: the dialog closes
