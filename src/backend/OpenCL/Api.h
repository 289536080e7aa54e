// The OpenCL API with exceptions, owning handles and typed queries.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_ext.h>

#include "backend/Backend.h"

namespace chip::backend::opencl {

[[noreturn]] void fail(cl_int status, const char *call);

inline void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) [[unlikely]]
    fail(status, call);
}

/// Calls a function whose last parameter takes its status.
template <class Function, class... Arguments> auto create(const char *call, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto result = function(arguments..., &status);
  check(status, call);
  return result;
}

#define CL_CALL(function, ...) ::chip::backend::opencl::check(function(__VA_ARGS__), #function)
#define CL_CREATE(function, ...) ::chip::backend::opencl::create(#function, function, __VA_ARGS__)

/// Declares a pointer to an extension function of the `platform` in scope.
#define CL_EXTENSION(name)                                                                                             \
  name##_fn name = reinterpret_cast<name##_fn>(clGetExtensionFunctionAddressForPlatform(platform, #name))

struct Release {
  void operator()(cl_context context) const { clReleaseContext(context); }
  void operator()(cl_command_queue queue) const { clReleaseCommandQueue(queue); }
  void operator()(cl_mem buffer) const { clReleaseMemObject(buffer); }
  void operator()(cl_program program) const { clReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { clReleaseKernel(kernel); }
  void operator()(cl_event event) const { clReleaseEvent(event); }
};

template <class Handle> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// The answer of a clGet*Info function, or zero where the driver does not know the query.
template <class Value, class Function, class... Arguments> Value query(Function function, Arguments... arguments) {
  Value value{};
  return function(arguments..., sizeof(Value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <class Value, class Function, class... Arguments>
std::vector<Value> queryList(Function function, Arguments... arguments) {
  size_t bytes = 0;
  if (function(arguments..., 0, nullptr, &bytes) != CL_SUCCESS)
    return {};
  std::vector<Value> values(bytes / sizeof(Value));
  function(arguments..., bytes, values.data(), nullptr);
  return values;
}

template <class Function, class... Arguments> std::string queryText(Function function, Arguments... arguments) {
  std::vector<char> text = queryList<char>(function, arguments...);
  text.push_back(0);
  return text.data();
}

} // namespace chip::backend::opencl
