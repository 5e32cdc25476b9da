url: ${MAESTRO_SERVE_URL}/?popover
---
- launchApp
- tapOn: Author
- tapOn: Follow
- assertVisible: Following Ann
- tapOn: Elsewhere
- assertNotVisible: Ann Example
