// What the driver may call. The files before this one share its scope.

globalThis.maestro = {
  capture,
  viewport,
  frame: (index) => frames[index],
  aim,
  beginInput,
  pulse: (nextFrame) => (nextFrame ? afterFrame().then(pulse) : pulse()),
  fill,
  erase,
  isCodeBox,
  awaitNextBox,
  hideCaret,
};

listen();
