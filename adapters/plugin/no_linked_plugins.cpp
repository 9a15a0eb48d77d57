// It is alone in this file so that the definition from `cairn_link_plugins` wins.
import cairn.core;
import cairn.loader;
import cairn.registry;

cairn::Result<> cairn::add_linked_plugins(Registry& /*registry*/) { return {}; }
