appId: ${APP}
---
- launchApp:
    clearState: true
- tapOn:
    id: notifications
    checked: false
- assertVisible:
    id: notifications
    checked: true
- doubleTapOn: Add one
- assertVisible:
    text: "Count: 2"
    below: Add one
- copyTextFrom:
    id: count
- tapOn:
    id: username
- pasteText
- assertVisible:
    id: username
    text: "Count: 2"
- hideKeyboard
- assertNotVisible: Held
