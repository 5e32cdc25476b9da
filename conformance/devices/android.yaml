appId: com.android.settings
name: Settings on Android
---
- launchApp
- tapOn: Network & internet
- assertVisible: Airplane mode
- back
- scrollUntilVisible:
    element: About (phone|emulated device)
- launchApp
- tapOn: Search settings
- inputText: airplane
- assertVisible: Airplane mode
- stopApp
