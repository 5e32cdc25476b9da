url: ${MAESTRO_SERVE_URL}/?time-picker
---
- launchApp
- tapOn: Start
- tapOn: "05"
- tapOn: "45"
- tapOn: OK
- assertVisible: Starts at 05:45
