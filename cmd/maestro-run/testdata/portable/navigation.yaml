appId: ${APP}
---
- launchApp
- tapOn: Open list
- assertVisible: Item 1
- scrollUntilVisible:
    element: Item 30
- tapOn: Item 30
- assertVisible: About Item 30
- tapOn:
    id: back
- extendedWaitUntil:
    visible: List
    timeout: 5000
- openLink: ${LINK}details/tea
- assertVisible: About tea
