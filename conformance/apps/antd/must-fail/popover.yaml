url: ${MAESTRO_SERVE_URL}/?popover
---
- launchApp
- tapOn: Author
- assertVisible: Ann Example
- tapOn: Elsewhere
- assertVisible: Ann Example # fails: the card closes
