// What the server's routes take and give. See the two openapi.json files.

/** With z in a 3D world. */
export type Point = readonly [x: number, y: number, z?: number];
export type Box = readonly [left: number, low: number, right: number, high: number];

export interface Listing {
  name: string;
  file: string | null;
  unsaved: boolean;
}

export interface Summary extends Listing {
  kind: "graph" | "grid" | "mesh";
  zone: boolean;
  revision: number;
  dimensions: 2 | 3;
  positioned: boolean;
  nodes?: number;
  arcs?: number;
  width?: number;
  height?: number;
  free_cells?: number;
  polygons?: number;
  level?: { file: string; up: "y" | "z" };
  notices: string[];
}

export interface NumberOption {
  name: string;
  description: string;
  default: number;
  least: number;
  most: number;
  whole: boolean;
}

export interface WordOption {
  name: string;
  description: string;
  default: string;
  words: string[];
}

export interface Plugin {
  interface: string;
  name: string;
  description: string;
  approximate: boolean;
  /** Why it cannot serve the world as it is now. */
  objection?: string;
  options: (NumberOption | WordOption)[];
}

export interface Standing {
  world: Summary;
  /** It differs after a restart, and after a Discard. */
  epoch: number;
  editable: boolean;
  file_stamp: string;
}

export interface Preview {
  content: Content | null;
  problem: string | null;
  layers: { name: string; tiles: number; objects: number }[];
  notices: string[];
}

export interface Catalogue {
  plugins: Plugin[];
}

export interface Choice {
  name: string;
  options: Record<string, number | string>;
}

export interface Query {
  from: Point;
  to: Point;
}

/** Each end is a point or a node. */
export interface Ends extends Partial<Query> {
  from_node?: number;
  to_node?: number;
}

/** Each is left out while it makes no difference. */
export interface Extents {
  size?: number;
  within?: number;
  radius?: number;
  filter?: Filter;
}

export interface Filter {
  exclude: readonly number[];
  /** Factors by tag. */
  weigh: Record<number, number>;
}

export interface Path {
  status: string;
  cost: number | null;
  points: Point[];
  expanded: number;
  length: number;
  approximate: boolean;
  /** On a grid or a mesh: the leg from `points[index]` is a link. */
  links?: { index: number; id: number }[];
}

export interface SearchState {
  active: string;
  reason: string;
  prepared: boolean;
  progress: number;
  table_bytes: number;
}

export interface TraceAnswer extends SearchState {
  path: Path;
  seconds: number | null;
  /** `node` when it is opened, and `-1 - node` when it is closed. */
  steps: number[];
  truncated: boolean;
  parents: [node: number, parent: number][];
  /** On a mesh, what the nodes stand for. A polygon may be opened and closed more than once. */
  polygons: [node: number, corners: Point[]][];
}

export interface GoalBox {
  toward: number;
  goals: Box;
}

export interface SpatialGrid {
  origin: Point;
  cell_size: number;
  columns: number;
  rows: number;
}

/** By node id. Both are -1 where the goal cannot be reached. */
export interface Flow {
  next: number[];
  costs: number[];
}

export interface ComparisonRow {
  name: string;
  active_search: string;
  queries: number;
  cut_short: boolean;
  microseconds_per_query: number;
  speed_up: number | null;
  expanded: number;
  peak_open: number;
  peak_closed: number;
  memory_bytes: number;
  prepare_seconds: number;
  approximate: boolean;
  wrong: number;
}

export interface Comparison {
  vary: string;
  rows: ComparisonRow[];
}

export interface Agent {
  state: string;
  position: Point;
  heading: Point;
  goal: Point;
  path: Point[];
  travelled: number;
  replans: number;
}

export interface CrowdStep {
  agents: Agent[];
  /** What the watched agent believes, if one is watched. */
  remembered?: { obstacle: number; current: boolean; outline: Point[] }[];
  polygons?: Point[][];
}

export interface Trooper {
  id: number;
  radius: number;
  state: string;
  position: Point;
  heading: Point;
  stuck: boolean;
}

export interface TroopCommand {
  remove?: number[];
  add?: { at: Point; count: number; radii: number[]; speed: number };
  order?: { agents: number[]; to: Point };
}

export interface TroopStep {
  agents: Trooper[];
}

/** Among storeys, it reaches from its lowest point to `height` above its highest. */
export type Shape = ({ polygon: Point[][] } | { line: Point[] }) & { height?: number | undefined };

/** The polygons of a mesh with storeys, with the heights of their corners. */
export interface Floors {
  polygons: Point[][];
  walls: Point[][];
}

/** One of those polygons on its ground. Three points make a triangle, and two a stretch of a side. */
export interface Floor {
  corners: Point[];
  triangles: Point[];
  portals: Point[];
  walls: Point[];
  cost?: number;
}

export interface Area {
  polygon: Point[][];
  height?: number | undefined;
  cost: number;
  tags?: readonly number[] | undefined;
}

export interface MeshFeatures {
  /** A two-way link is listed both ways. */
  links: Link[];
  areas: Area[];
}

export const crossings = ["walk", "instant", "manual"] as const;
export type Crossing = (typeof crossings)[number];

/** Of a grid or a mesh. */
export interface Link extends Query {
  two_way?: boolean | undefined;
  cost?: number | undefined;
  tags?: readonly number[] | undefined;
  crossing?: Crossing | undefined;
}

export interface GridContent {
  format: "cairn-grid";
  width: number;
  height: number;
  origin?: Point;
  y_up: boolean;
  rows: string[];
  costs: [x: number, y: number, cells: number, cost: number][];
  tags: [x: number, y: number, cells: number, tags: number[]][];
  /** Like the runs, their ends count from the first cell. */
  links?: ({ id: number } & Link)[];
}

export interface GraphContent {
  format: "cairn-graph";
  y_up?: boolean;
  cells?: boolean;
  nodes: { id: number; x: number; y: number; z?: number; name?: unknown }[];
  edges: { from: number; to: number; two_way?: boolean; cost?: number; tags?: number[]; name?: unknown }[];
}

export interface ZoneContent {
  format: "cairn-zone";
  level?: Summary["level"];
  nodes: { Id: number; Position: { X: number; Y: number; Z: number }; Connections: number[] }[];
}

export interface SceneContent {
  format: "cairn-scene";
  y_up?: boolean;
  outlines: { polygon: Point[][] }[];
  obstacles: ({ id: number } & Shape)[];
  /** Without an id, it has its place in the list. */
  areas?: ({ id?: number } & Area)[];
  links?: ({ id: number } & Link)[];
  vertices: Point[];
  polygons: { corners: number[]; walls: number[] }[];
}

export interface StoreysContent extends Pick<SceneContent, "obstacles" | "areas" | "links"> {
  headroom: number;
  floors: Floor[];
}

export type Content = GridContent | GraphContent | ZoneContent | SceneContent;
