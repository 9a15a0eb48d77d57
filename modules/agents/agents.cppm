/// Agents that follow paths, avoid each other, and remember the obstacles that they have seen.
export module cairn.agents;

export import :agent;
export import :archive;
export import :belief;
export import :contour;
export import :course_layer;
export import :crowd;
export import :fitted_meshes;
export import :holder;
export import :mover;
export import :phase;
export import :planner;
export import :record;
export import :roster;
export import :saved_state;
export import :scanner;
export import :scene;
export import :squads;
