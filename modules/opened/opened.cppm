/// A world as the tool, the server and the C interface hold it, and the options that they parse.
export module cairn.opened;

export import :call_options;
export import :frame;
export import :question;
export import :world;
