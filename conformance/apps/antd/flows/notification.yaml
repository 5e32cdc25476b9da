url: ${MAESTRO_SERVE_URL}/?notification
---
- launchApp
- tapOn: Archive
- assertVisible: Moved to the archive
- tapOn: Undo
- assertVisible: Restored
- assertNotVisible: Moved to the archive
