url: ${MAESTRO_SERVE_URL}/?time-picker
---
- launchApp
- tapOn: Start
- tapOn: "05"
- assertVisible: "02" # fails: the chosen hour scrolls to the top
