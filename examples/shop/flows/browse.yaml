url: ${MAESTRO_SERVE_URL}
name: Browse to the end of the list
tags: [catalogue]
---
- runFlow: ../subflows/enter-as-ada.yaml
- assertNotVisible: Winter Spice
- scrollUntilVisible:
    element: Winter Spice
- tapOn: Winter Spice
- assertVisible: Steep for 6 minutes at 100 °C.
- back
- assertVisible: Search teas
