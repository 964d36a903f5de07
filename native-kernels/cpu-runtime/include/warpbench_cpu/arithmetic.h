// A GPU's answers where C++ has none: a float that does not fit its integer, and a shift by the width or more.
//
// The rewriter knows no types, so it puts a marker and a comma before each operand that may need them. The comma is
// overloaded for those that do, and the built-in one passes any other through untouched.
#pragma once

#include <limits>
#include <type_traits>

// A debugger steps over these.
#ifdef _MSC_VER
#define WARPBENCH_OPERATION __forceinline constexpr
#elif defined(__clang__)
#define WARPBENCH_OPERATION __attribute__((always_inline, nodebug)) inline constexpr
#else
#define WARPBENCH_OPERATION __attribute__((always_inline, artificial)) inline constexpr
#endif

namespace warpbench::cpu {

template <typename Type>
constexpr bool isInteger = std::is_integral_v<Type> && !std::is_same_v<std::remove_cv_t<Type>, bool>;

// A GPU gives the nearest value that fits. For NaN it gives 0 from a float to 32 bits, and otherwise the top bit.
template <typename Integer, typename Real>
WARPBENCH_OPERATION Integer saturated(Real x) {
  constexpr Integer least = std::numeric_limits<Integer>::min(), most = std::numeric_limits<Integer>::max();
  constexpr Integer ofNan = sizeof(Real) < 8 && sizeof(Integer) < 8 ? 0 : least ? least : most / 2 + 1;
  const bool isAbove = x >= Real(most), isBelow = x <= Real(least), fits = (x < Real(most)) & (x > Real(least));
  const Integer whole = Integer(fits ? x : Real(0));
  return fits ? whole : isAbove ? most : isBelow ? least : ofNan;
}

// nvcc converts to 32 bits, and a narrower integer takes the low bits of that.
template <typename Integer, typename Real>
WARPBENCH_OPERATION Integer truncated(Real x) {
  using Word = std::conditional_t<std::is_signed_v<Integer>, int, unsigned>;
  return Integer(saturated<std::conditional_t<(sizeof(Integer) < sizeof(Word)), Word, Integer>>(x));
}

template <typename Target>
struct Conversion {};

// Marks a value that is converted to `Target`.
template <typename Target>
WARPBENCH_OPERATION Conversion<std::remove_cv_t<std::remove_reference_t<Target>>> to() {
  return {};
}

template <typename Integer, typename Real,
          std::enable_if_t<isInteger<Integer> && std::is_floating_point_v<Real>, int> = 0>
WARPBENCH_OPERATION Integer operator,(Conversion<Integer>, Real x) {
  return truncated<Integer>(x);
}

// Marks the operand of an atomic, whose first argument is an `Address`.
template <typename Address>
WARPBENCH_OPERATION auto toTargetOf() {
  return to<std::remove_pointer_t<std::decay_t<Address>>>();
}

struct Member {};

// Marks a value in the braces that initialise a `Target`. Those of a class with a constructor or a reference are left.
template <typename Target, typename Element = std::remove_all_extents_t<std::remove_reference_t<Target>>>
WARPBENCH_OPERATION auto inBraces() {
  if constexpr (std::is_aggregate_v<Element> && std::is_trivial_v<Element> && std::is_default_constructible_v<Element>)
    return Member();
  else
    return to<Element>();
}

// Becomes whatever the member is.
template <typename Real>
struct RealMember {
  Real value;
  template <typename Type, std::enable_if_t<std::is_convertible_v<Real, Type>, int> = 0>
  WARPBENCH_OPERATION operator Type() const {
    return to<Type>(), value;
  }
};

template <typename Real, std::enable_if_t<std::is_floating_point_v<Real>, int> = 0>
WARPBENCH_OPERATION RealMember<Real> operator,(Member, Real x) {
  return {x};
}

template <typename Target>
struct Update {};

// Marks what is on the right of `+=`, `-=`, `*=` or `/=`, when a `Target` is on the left.
template <typename Target>
WARPBENCH_OPERATION Update<std::remove_reference_t<Target>> updating() {
  return {};
}

template <typename Real>
struct RealOperand {
  Real value;
};

template <typename Integer, typename Real,
          std::enable_if_t<isInteger<Integer> && std::is_floating_point_v<Real>, int> = 0>
WARPBENCH_OPERATION RealOperand<Real> operator,(Update<Integer>, Real x) {
  return {x};
}

// Compilers warn when a reference to a volatile is dropped.
template <typename Integer>
using Assigned = std::conditional_t<std::is_volatile_v<Integer>, std::remove_cv_t<Integer>, Integer &>;

#define WARPBENCH_UPDATE(sign)                                                                         \
  template <typename Integer, typename Real>                                                           \
  WARPBENCH_OPERATION Assigned<Integer> operator sign##=(Integer &target, RealOperand<Real> operand) { \
    target = truncated<std::remove_cv_t<Integer>>(target sign operand.value);                          \
    return target;                                                                                     \
  }
WARPBENCH_UPDATE(+)
WARPBENCH_UPDATE(-)
WARPBENCH_UPDATE(*)
WARPBENCH_UPDATE(/)
#undef WARPBENCH_UPDATE

struct Shift {};

// Marks the distance of a shift.
WARPBENCH_OPERATION Shift by() { return {}; }

template <typename Integer>
struct Distance {
  Integer bits;
  // For a class with a shift operator of its own.
  WARPBENCH_OPERATION operator Integer() const { return bits; }
};

template <typename Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
WARPBENCH_OPERATION Distance<Integer> operator,(Shift, Integer bits) {
  return {bits};
}

template <typename Value>
using Promoted = decltype(+std::enable_if_t<std::is_integral_v<Value> || std::is_enum_v<Value>, Value>());

// A GPU reads the distance as 32 unsigned bits, and shifts everything out if that is the width or more.
template <typename Value, typename Integer, typename Result = Promoted<Value>>
WARPBENCH_OPERATION Result operator<<(Value value, Distance<Integer> distance) {
  const unsigned bits = unsigned(distance.bits);
  return bits < 8 * sizeof(Result) ? Result(std::make_unsigned_t<Result>(value) << bits) : 0;
}

template <typename Value, typename Integer, typename Result = Promoted<Value>>
WARPBENCH_OPERATION Result operator>>(Value value, Distance<Integer> distance) {
  constexpr unsigned last = 8 * sizeof(Result) - 1;
  const unsigned bits = unsigned(distance.bits);
  if constexpr (std::is_signed_v<Result>)
    return Result(value) >> (bits < last ? bits : last);
  else
    return bits <= last ? Result(value) >> bits : 0;
}

template <typename Value, typename Integer, std::enable_if_t<std::is_integral_v<Value>, int> = 0>
WARPBENCH_OPERATION Assigned<Value> operator<<=(Value &value, Distance<Integer> distance) {
  value = std::remove_cv_t<Value>(value << distance);
  return value;
}

template <typename Value, typename Integer, std::enable_if_t<std::is_integral_v<Value>, int> = 0>
WARPBENCH_OPERATION Assigned<Value> operator>>=(Value &value, Distance<Integer> distance) {
  value = std::remove_cv_t<Value>(value >> distance);
  return value;
}

}  // namespace warpbench::cpu

#undef WARPBENCH_OPERATION
