url: ${MAESTRO_SERVE_URL}/?notification
---
- launchApp
- tapOn: Archive
- tapOn: Undo
- assertVisible: Moved to the archive # fails: the notice closes
