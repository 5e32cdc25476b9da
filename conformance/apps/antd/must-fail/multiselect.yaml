url: ${MAESTRO_SERVE_URL}/?multiselect
---
- launchApp
- tapOn: Colours
- tapOn: Red
- pressKey: Escape
- assertVisible: Green # fails: the list closes
