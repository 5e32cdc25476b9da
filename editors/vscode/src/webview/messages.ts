import type { Bounds, Input, Matches, Screen } from "../protocol";

/** From the extension to the screen panel. */
export type ToPanel =
  | { type: "screen"; screen: Screen | null; running: boolean }
  | { type: "matches"; matches: Matches | null }
  | { type: "preview"; picked: { step: string; bounds: Bounds } | null };

/** From the screen panel to the extension. Points are in the device's viewport. */
export type FromPanel =
  | { type: "refresh" }
  | { type: "point"; x: number; y: number; command: string }
  | { type: "start" }
  | Gesture;

export type Gesture = { run: boolean } & ({ type: "pick"; x: number; y: number; command: string } | { type: "input"; input: Input });
