url: ${MAESTRO_SERVE_URL}/?date-picker
---
- launchApp
- tapOn: Arrival
- assertVisible: Mar
- tapOn: {id: Next month.*}
- tapOn: "15"
- assertVisible: Arriving 15 April 2031
- assertNotVisible: Today
