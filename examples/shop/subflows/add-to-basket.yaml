# Takes PRODUCT, the name of a tea.
url: ${MAESTRO_SERVE_URL}
---
- scrollUntilVisible:
    element:
      id: Add ${PRODUCT}
    centerElement: true
- tapOn:
    id: Add ${PRODUCT}
