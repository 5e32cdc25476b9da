appId: ${APP}
---
- launchApp:
    clearState: true
- assertVisible: Signed out
- runFlow:
    file: parts/credentials.yaml
    env: { WHO: Ada, WORD: wrong }
- tapOn: Sign in
- assertVisible: Wrong password
- launchApp
- runFlow:
    file: parts/credentials.yaml
    env: { WHO: 'Zoë O''Neil & 東京', WORD: secret }
- pressKey: Enter
- assertVisible:
    id: status
    text: Hello, Zoë O'Neil & 東京
