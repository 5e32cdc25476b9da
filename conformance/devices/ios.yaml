appId: com.apple.Preferences
name: Settings on iOS
---
- launchApp
- tapOn: Search
- inputText: no such setting
- assertVisible: no such setting
- eraseText
- assertNotVisible: no such setting
- launchApp
- scrollUntilVisible:
    element: Privacy.*
- scrollUntilVisible:
    element: General
    direction: UP
- tapOn: General
- tapOn: About
- assertVisible: (iOS|Software) Version.*
- stopApp
