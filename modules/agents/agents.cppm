/// Agents that follow paths, and remember the obstacles that they have seen.
export module cairn.agents;

export import :agent;
export import :belief;
export import :contour;
export import :course_layer;
export import :crowd;
export import :holder;
export import :phase;
export import :scanner;
export import :scene;
