url: ${MAESTRO_SERVE_URL}/?drawer
---
- launchApp
- tapOn: Filters
- tapOn: Done
- assertVisible: In stock # fails: the drawer closes
