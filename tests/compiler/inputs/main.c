int onDevice(int value);

int main(void) { return onDevice(6) != 42; }
