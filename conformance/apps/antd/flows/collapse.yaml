url: ${MAESTRO_SERVE_URL}/?collapse
---
- launchApp
- assertNotVisible: Ships in two days
- tapOn: Shipping
- assertVisible: Ships in two days
- tapOn: Returns
- tapOn: Print a label
- assertVisible: Label printed
- assertNotVisible: Ships in two days
