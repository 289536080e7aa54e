// hipRTC: headers, name expressions, logs, the cache and linking.
#include "check.h"

#include <hip/hiprtc.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace {

struct Program {
  hiprtcProgram handle = nullptr;

  explicit Program(const char *source, std::vector<const char *> headers = {}, std::vector<const char *> names = {}) {
    CHECK_OK(hiprtcCreateProgram(&handle, source, "my kernel.hip", headers.size(), headers.data(), names.data()));
  }
  ~Program() { CHECK_OK(hiprtcDestroyProgram(&handle)); }

  hiprtcResult compile(std::vector<const char *> options = {}) const {
    return hiprtcCompileProgram(handle, options.size(), options.data());
  }

  std::string read(hiprtcResult (*getSize)(hiprtcProgram, size_t *), hiprtcResult (*get)(hiprtcProgram, char *)) const {
    size_t size = 0;
    CHECK_OK(getSize(handle, &size));
    std::string bytes(size, 0);
    CHECK_OK(get(handle, bytes.data()));
    return bytes;
  }
  std::string code() const { return read(hiprtcGetCodeSize, hiprtcGetCode); }
  bool logs(const char *text) const {
    return read(hiprtcGetProgramLogSize, hiprtcGetProgramLog).find(text) != std::string::npos;
  }
};

/// Runs a kernel that writes one number, after setting `variable` to 5.
int run(const void *code, const char *kernel, const char *variable = nullptr) {
  hipModule_t module;
  hipFunction_t function;
  CHECK_OK(hipModuleLoadData(&module, code));
  CHECK_OK(hipModuleGetFunction(&function, module, kernel));
  if (hipDeviceptr_t address; variable) {
    CHECK_OK(hipModuleGetGlobal(&address, nullptr, module, variable));
    CHECK_CODE(hipModuleGetGlobal(nullptr, nullptr, module, variable), hipErrorInvalidValue);
    CHECK_OK(hipMemsetD32(address, 5, 1));
  }
  DeviceArray<int> out(1);
  int *pointer = out;
  void *arguments[] = {&pointer};
  CHECK_OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  int result = out.read()[0];
  CHECK_OK(hipModuleUnload(module));
  return result;
}

void headersAndNames() {
  Program program("#include <hip/hip_runtime.h>\n#include <deep/outer.h>\n"
                  "namespace space { static __device__ int offset;\n"
                  "template <class U, int n> __global__ void put(U *out) { *out = n * int(T(BIAS)) + offset; } }",
                  {"#include \"../inner.h\"", "\xEF\xBB\xBF#define BIAS 100\r\n"}, {"deep/outer.h", "inner.h"});
  const char *kernel = "space::put<int, 3>", *variable = "&space::offset", *kernelName, *variableName;
  CHECK_OK(hiprtcAddNameExpression(program.handle, kernel));
  CHECK_OK(hiprtcAddNameExpression(program.handle, variable));
  CHECK_CODE(hiprtcGetLoweredName(program.handle, kernel, &kernelName),
             HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  CHECK_OK(program.compile({"-DT=__half", "--gpu-architecture=any"}));
  CHECK_CODE(hiprtcAddNameExpression(program.handle, "late"), HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  CHECK_CODE(hiprtcGetLoweredName(program.handle, "other", &kernelName), HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  CHECK_OK(hiprtcGetLoweredName(program.handle, kernel, &kernelName));
  CHECK_OK(hiprtcGetLoweredName(program.handle, variable, &variableName));
  CHECK(run(program.code().data(), kernelName, variableName) == 305);
}

void namesWithoutHeaders() {
  Program program(
      "extern \"C\" __global__ void k(int *out) {\n"
      "  *out = hip_bfloat16(HIP_PI_F) * hip_bfloat16(8.f) + (fabs(sin(HIP_PI_HI) / HIP_PI_LO - 1) < 1e-9); }");
  CHECK_OK(program.compile());
  CHECK(run(program.code().data(), "k") == 26);
}

void mistakes() {
  Program wrong("\n__global__ void k() { absent(); }");
  CHECK_CODE(wrong.compile(), HIPRTC_ERROR_COMPILATION);
  CHECK(wrong.logs("my kernel.hip:2:") && wrong.logs("absent"));
  size_t size;
  CHECK_CODE(hiprtcGetCodeSize(wrong.handle, &size), HIPRTC_ERROR_INVALID_PROGRAM);
  CHECK_CODE(wrong.compile({"--no-such-option"}), HIPRTC_ERROR_INVALID_OPTION);
  CHECK_CODE(wrong.compile({"-o", "file"}), HIPRTC_ERROR_INVALID_OPTION);
  CHECK_CODE(wrong.compile({nullptr}), HIPRTC_ERROR_INVALID_INPUT);
  CHECK_CODE(hiprtcCompileProgram(nullptr, 0, nullptr), HIPRTC_ERROR_INVALID_PROGRAM);

  Program doubtful("__global__ void k() { int spare; static_assert(__cplusplus > 202000); }");
  CHECK_OK(doubtful.compile({"-Wall", "-std=c++20"}));
  CHECK(doubtful.logs("unused variable 'spare'"));
}

void cacheNoticesChanges() {
  std::string folder = std::filesystem::temp_directory_path() / "rtc headers XXXXXX";
  CHECK(mkdtemp(folder.data()));
  std::string first = "-I" + folder + "/first", second = "-I " + folder;
  std::filesystem::create_directory(folder + "/first");
  auto result = [&] {
    Program program("#include \"value.h\"\nextern \"C\" __global__ void put(int *out) { *out = VALUE; }");
    CHECK_OK(program.compile({first.c_str(), second.c_str()}));
    return run(program.code().data(), "put");
  };
  std::ofstream(folder + "/value.h") << "#define VALUE 1";
  CHECK(result() == 1 && result() == 1);
  std::ofstream(folder + "/value.h") << "#define VALUE 2";
  CHECK(result() == 2);
  std::ofstream(folder + "/first/value.h") << "#define VALUE 1";
  CHECK(result() == 1);
  std::filesystem::remove_all(folder);
}

void linking() {
  hiprtcLinkState link;
  char log[200] = "";
  hiprtcJIT_option options[] = {HIPRTC_JIT_ERROR_LOG_BUFFER, HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log)}, *code;
  CHECK_OK(hiprtcLinkCreate(2, options, values, &link));
  auto add = [&](const char *source) {
    Program program(source);
    CHECK_OK(program.compile({"-fgpu-rdc"}));
    std::string part = program.read(hiprtcGetBitcodeSize, hiprtcGetBitcode);
    CHECK_OK(hiprtcLinkAddData(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, part.data(), part.size(), "", 0, nullptr, nullptr));
  };
  size_t size;
  add("__device__ int seven(); extern \"C\" __global__ void put(int *out) { *out = seven(); }");
  CHECK_CODE(hiprtcLinkComplete(link, &code, &size), HIPRTC_ERROR_LINKING);
  CHECK(std::string(log).find("seven()") != std::string::npos);
  add("__device__ int seven() { return 7; }");
  CHECK_OK(hiprtcLinkComplete(link, &code, &size));
  CHECK(run(code, "put") == 7);
  CHECK_OK(hiprtcLinkDestroy(link));
  CHECK_CODE(hiprtcLinkDestroy(link), HIPRTC_ERROR_INVALID_INPUT);
}

} // namespace

int main() {
  headersAndNames();
  namesWithoutHeaders();
  mistakes();
  cacheNoticesChanges();
  linking();
}
