extern "C" int onDevice(int value);

int main() { return onDevice(6) != 42; }
