url: ${MAESTRO_SERVE_URL}/?virtual-table
---
- launchApp
- swipe: {from: {text: Parcel 6}, direction: UP}
- assertVisible: Parcel 1 # fails: it has scrolled away
