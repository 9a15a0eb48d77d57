// The hues are from Okabe and Ito's set for colour-blind readers. Whatever must be told apart also differs
// in lightness or in shape.
export type Rgb = readonly [red: number, green: number, blue: number];

export const colours = {
  void: [13, 17, 23],
  ground: [35, 44, 58],
  wall: [96, 110, 131],
  obstacle: [128, 142, 163],
  crate: [214, 135, 182],
  dear: [70, 62, 190],
  cheap: [0, 104, 88],
  line: [88, 103, 126],
  node: [168, 181, 200],
  open: [110, 198, 255],
  closedFirst: [128, 56, 18],
  closed: [213, 94, 0],
  path: [255, 244, 110],
  white: [255, 255, 255],
  flow: [84, 124, 255],
  guide: [214, 135, 182],
  tag: [0, 200, 150],
  outdated: [230, 159, 0],
} as const satisfies Record<string, Rgb>;

/** For things that come in numbers: boxes, agents and smoothing styles. */
const series: Rgb[] = [
  [255, 244, 110],
  [86, 180, 233],
  [214, 135, 182],
  [0, 190, 140],
  [230, 159, 0],
  [255, 255, 255],
  [120, 130, 255],
  [255, 120, 80],
];
const dashes = [[], [10, 5], [2, 5], [14, 4, 2, 4], [5, 5], [20, 6]];

export const seriesColour = (index: number) => series[index % series.length] ?? colours.white;
export const seriesDash = (index: number) => dashes[index % dashes.length] ?? [];

export const css = ([red, green, blue]: Rgb, opacity = 1) => `rgb(${red} ${green} ${blue} / ${opacity})`;

export function blend(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (index: 0 | 1 | 2) => Math.round(from[index] + (to[index] - from[index]) * share);
  return [channel(0), channel(1), channel(2)];
}

const shadeCount = 32;
const closedShades = Array.from({ length: shadeCount }, (_, shade) =>
  blend(colours.closedFirst, colours.closed, shade / (shadeCount - 1)),
);

/** Closed nodes are darker the earlier they were closed. Equal shades are the same object. */
export const closedShade = (lateness: number) =>
  closedShades[Math.floor(lateness * shadeCount)] ?? colours.closed;
