// The functions that hipRTC and NVRTC share. CHIP_RTC(name) gives a name its prefix.

#define CHIP_RTC_FUNCTION(name, parameters) CHIP_RTC(Result) CHIP_RTC(name) parameters;

typedef struct chipRtcProgram *CHIP_RTC(Program);

const char *CHIP_RTC(GetErrorString)(CHIP_RTC(Result) result);
CHIP_RTC_FUNCTION(Version, (int *major, int *minor))
CHIP_RTC_FUNCTION(CreateProgram, (CHIP_RTC(Program) * program, const char *source, const char *name, int headerCount,
                                  const char *const *headers, const char *const *includeNames))
CHIP_RTC_FUNCTION(DestroyProgram, (CHIP_RTC(Program) * program))
CHIP_RTC_FUNCTION(AddNameExpression, (CHIP_RTC(Program) program, const char *expression))
CHIP_RTC_FUNCTION(CompileProgram, (CHIP_RTC(Program) program, int optionCount, const char *const *options))
CHIP_RTC_FUNCTION(GetLoweredName, (CHIP_RTC(Program) program, const char *expression, const char **name))
CHIP_RTC_FUNCTION(GetProgramLogSize, (CHIP_RTC(Program) program, size_t *size))
CHIP_RTC_FUNCTION(GetProgramLog, (CHIP_RTC(Program) program, char *log))

#undef CHIP_RTC_FUNCTION
#undef CHIP_RTC
