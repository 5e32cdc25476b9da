url: ${MAESTRO_SERVE_URL}/?virtual-list
---
- launchApp
- tapOn: Seat
- scrollUntilVisible: {element: Seat 40}
- assertVisible: Seat 2 # fails: it has scrolled away
