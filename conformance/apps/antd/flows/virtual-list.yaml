url: ${MAESTRO_SERVE_URL}/?virtual-list
---
- launchApp
- tapOn: Seat
- scrollUntilVisible: {element: Seat 40}
- tapOn: Seat 40
- assertVisible: Booked Seat 40
