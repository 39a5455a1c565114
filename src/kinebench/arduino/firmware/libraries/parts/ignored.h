// For hardware that has no effect on the game.
#pragma once

namespace kb {

// Stands for a method that takes any arguments and does nothing.
struct Ignored {
  template <class... Any>
  void operator()(const Any&...) const {}
};

}  // namespace kb
