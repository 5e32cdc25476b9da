url: ${MAESTRO_SERVE_URL}/?date-picker
---
- launchApp
- tapOn: Arrival
- tapOn: "15"
- assertVisible: Today # fails: the calendar closes
