url: ${MAESTRO_SERVE_URL}/?multiselect
---
- launchApp
- tapOn: Colours
- tapOn: Red
- tapOn: Blue
- pressKey: Escape
- assertVisible: Chose Red and Blue
- assertNotVisible: Green
