url: ${MAESTRO_SERVE_URL}/?virtual-table
---
- launchApp
- scrollUntilVisible: {element: Parcel 40}
- tapOn: Parcel 40
- assertVisible: Tracking Parcel 40
- scrollUntilVisible: {element: Parcel 2, direction: UP}
